def test_matching(benchmark_prints, speech, synthesise, tmp_path):
    other = synthesise("Nobody knew where the old man was going, or why he left.", "Female1")
    for name, said in ("a", speech), ("b", other):
        said.save(tmp_path / name)
        said.save(tmp_path / name, companion=".lab")
    printed = benchmark_prints("matching", tmp_path, "--rows=90 ms|louder talker on the left")
    assert printed.figure("The grid +90 ms off") == 2
    assert printed.figure("A louder talker on the left, with a text") == 2
