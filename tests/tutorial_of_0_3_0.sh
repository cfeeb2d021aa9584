mkdir notes
printf '# Pricing\n\nWe charge $12 a seat. The trial lasts 14 days.\n' > notes/pricing.md
printf '# Support\n\nWe answer within a day. See [pricing](pricing.md).\n' > notes/support.md
innernet-tui sync notes

export INNERNET_AUTHOR=agent
innernet-tui branch new usage --summary "Charge by use"
innernet-tui supersede pricing '$12 a seat' '4¢ a stop' --branch usage
echo 'Try it free for 14 days: see [pricing](pricing.md).' | innernet-tui save faq --branch usage
unset INNERNET_AUTHOR

printf '# Pricing\n\nWe charge $12 a seat. The trial lasts 30 days.\n' > notes/pricing.md
innernet-tui sync notes

innernet-tui branch diff usage
innernet-tui comment add usage "The trial is 30 days now." --page faq --quote "14 days"

export INNERNET_AUTHOR=agent
innernet-tui comment list usage
echo 'Try it free for 30 days: see [pricing](pricing.md).' | innernet-tui save faq --branch usage
innernet-tui comment reply 1 "Fixed." --resolve
unset INNERNET_AUTHOR

innernet-tui branch merge usage --accept-proposals
innernet-tui sync notes
cat notes/pricing.md
innernet-tui handoff write "Usage pricing is merged. Next: tell support."

innernet-tui protect
innernet-tui agent setup claude
