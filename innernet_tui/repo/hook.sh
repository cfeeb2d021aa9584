# Written by `innernet-tui init`. A git hook sources this, with $innernet (this folder) and $hook set.
# It notes where HEAD is and leaves the rest to a background job. Git is waiting, so it starts no program before that.

[ -z "${INNERNET_OWN_COMMIT-}" ] || return 0 # the memory has made it, so it has nothing to learn from it
[ "$hook" != reference-transaction ] || [ "${1-}" = committed ] || return 0

here=${GIT_DIR:-.git} rebasing=
[ -f "$here/HEAD" ] || here=$(git rev-parse --git-dir)
read -r ref <"$here/HEAD"
ref=${ref#ref: }

# A rebase counts when it ends, as it may yet be aborted. HEAD may still be detached then.
for rebase in "$here/rebase-merge" "$here/rebase-apply"; do
    if [ -f "$rebase/head-name" ]; then
        read -r ref <"$rebase/head-name"
        rebasing=1
    fi
done

if [ "$hook" = reference-transaction ]; then
    # Git lists the refs that moved. The branch that is checked out, or is being rebased, counts. If HEAD is detached,
    # so does a branch that catches up with it, and HEAD itself when `git commit`, which sets the date, moves it.
    [ "$ref" != refs/heads/.invalid ] || ref=$(git symbolic-ref -q HEAD) # the refs are in a reftable
    sha=
    while read -r _ new moved; do
        case $moved in
        "$ref") sha=$new ;;
        refs/heads/*) [ "$new" != "$ref" ] || sha=$new ref=$moved rebasing=1 ;;
        HEAD) [ "$new" != "$ref" ] || [ -z "${GIT_AUTHOR_DATE-}" ] || sha=$new ;;
        esac
    done
    case $sha in *[!0]*) ;; *) return 0 ;; esac # nothing that counts moved, or it was deleted
    case $rebasing${GIT_REFLOG_ACTION-} in pull* | merge*) hook=post-merge ;; *) hook=post-commit ;; esac
elif [ -n "$rebasing" ]; then
    [ "$hook ${1-}" = "post-rewrite rebase" ] || return 0
    sha=$(git rev-parse HEAD)
else
    [ "$hook ${1-}" != "post-rewrite amend" ] || return 0 # post-commit has seen it
    if ! read -r sha <"$innernet/../$ref"; then # detached, or the ref is not a file of its own
        sha=$(git rev-parse HEAD)
        ref=$(git symbolic-ref -q HEAD) || ref=
    fi
fi

printf '%s\n' "$hook $sha $ref $PWD" >>"$innernet/events/$$"

# Away from the work tree, so that nothing on a branch can be imported or run.
(
    CDPATH= cd "$innernet" || exit
    trap '' HUP
    exec @PROGRAM@ sync --from-hook
) </dev/null &
