def test_each_session_is_summed_up_as_a_speaker_is(study):
    for name in "abc":
        study.add(name, "Keep the cup." if name == "a" else "A big tub.")
    table = study.root / "who.csv"
    table.write_text("file,speaker,group,session\nb,ana,L2,pre\na,ana,,post\nc,ana,,pre\n")
    study.run("--speakers", table, "--only", "proficiency")
    pre, post = study.rows("sessions")
    assert list(pre) == ["speaker", "session", *list(study.rows("speakers")[0])[1:]]
    assert [pre[key] for key in ("session", "recordings", "group")] == ["pre", "2", "L2"]
    assert study.column("recordings", "session") == ["post", "pre", "pre"]
    assert [post["total"], pre["total"]] == study.column("recordings", "total")[:2]

    table.write_text("file,speaker,session\na,ana,post\nb,ana,pre\nc,ana,\n")
    study.run("--speakers", table, "--only", "proficiency")
    assert study.column("sessions", "session") == ["post", "pre"]
    assert study.column("sessions", "recordings") == ["1", "1"]


def test_a_second_group_is_pointed_to_sessions(study):
    study.add()
    (table := study.root / "who.csv").write_text("file,speaker,group\na,ana,pre\nb,ana,post\n")
    assert "use a session column" in study.run("--speakers", table, status=2)


def test_a_habit_is_judged_within_its_session(study):
    for name in "ab":
        study.add(name, "seat seat big", ".txt").with_suffix(".txt").write_text("sit sit big")
    table, confidences = study.root / "who.csv", []
    for rows in "a,ana,pre\nb,ben,pre", "a,ana,pre\nb,ana,post", "a,ana,pre\nb,ana,pre":
        table.write_text(f"file,speaker,session\n{rows}\n")
        study.run("--speakers", table, "--only", "vowel")
        confidences.append(study.column("errors", "confidence"))
    apart, sessions, together = confidences
    assert apart == sessions != together
