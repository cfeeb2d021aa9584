from innernet_tui.progress import reported_to
from tests.contract.support import save


def test_only_the_first_link_index_has_progress_to_report(memory):
    save(memory, {f"page {number}": "[[page 0]]" for number in range(20)})
    reports = []
    with reported_to(lambda *report: reports.append(report)):
        memory.links.of("page 0")
        memory.links.of("page 0")
    assert reports == [(done, 20) for done in range(1, 21)]
