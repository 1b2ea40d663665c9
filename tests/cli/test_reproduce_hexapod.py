import csv


def test_each_claim_of_the_paper_is_counted_and_shown(regait):
    report = regait.json("reproduce", "hexapod", "--runs", "12")
    claims = report["claims"]
    assert claims["tripod"]["runs"] == 12
    assert 2 <= claims["tripod"]["held"] <= 10
    assert claims["surprise"]["runs"] == claims["tripod"]["held"]
    for name in ("surprise", "diagonal", "training_improves"):
        assert claims[name]["held"] > claims[name]["runs"] / 2

    with (regait.folder / report["file"]).open() as file:
        rows = {(row["case"], row["start"]): row for row in csv.DictReader(file)}
    quarter = rows["leg 0 at 25%", "trained"]
    # A one-tick shuffle makes 300 x (12 mm - play): 300 cm at 2 mm, and 120 cm at 8 mm.
    assert abs(float(quarter["after_median_cm"]) - 300) < 2
    assert abs(float(quarter["stand_in_median_cm"]) - 120) < 5
    assert float(quarter["best_safe_stand_in_cm"]) > 200
