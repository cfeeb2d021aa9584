from innernet_tui.engine.warnings.remembered import Remembered


def test_the_answers_asked_for_longest_ago_are_forgotten_but_never_the_latest():
    answers = Remembered(most_items=4)
    for key in "abac":
        answers.get(key, lambda: (1, 2))
    assert [answers.get(key, tuple) for key in "acb"] == [(1, 2), (1, 2), ()]
    answers.get("large", lambda: (0,) * 9)
    assert len(answers.get("large", tuple)) == 9
