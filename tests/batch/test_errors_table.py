COLUMNS = "file,speaker,word,start,end,kind,target,heard,confidence,advice"


def named(study):
    return [(row["word"], row["kind"], row["target"], row["heard"]) for row in study.rows("errors")]


def test_a_corrected_consonant_reaches_the_tables_and_the_feedback(study):
    study.add()
    study.run()
    assert study.tables()["errors.csv"].decode().splitlines()[0] == COLUMNS
    study.edit("capt-consonant", 0, label="∅")
    study.edit("capt-consonant", 1, label="F")
    study.run()
    assert study.column("consonants", "heard")[:2] == ["∅", "F"]
    assert study.column("consonants", "edited")[:3] == ["TRUE", "TRUE", "FALSE"]
    assert {("keep", "omitted", "K", ""), ("keep", "consonant", "P", "F")} <= {*named(study)}
    assert study.tier("capt-feedback")[0].label == "/k/ was left out; /p/ sounded like /f/"
    study.assert_tables_agree()


def test_deleted_feedback_leaves_the_errors(study):
    study.add()
    study.run()
    study.edit("capt-consonant", 0, label="G")
    study.run()
    assert named(study)[0][0] == "keep"
    study.edit("capt-feedback", 0, label="")
    study.run()
    assert "keep" not in study.column("errors", "word")
    assert study.column("words", "flagged")[0] == "FALSE"
