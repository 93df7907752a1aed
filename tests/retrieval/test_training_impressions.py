from corpus.text.cleaning import fingerprint
from ranking.engine.raw_labels import digest
from retrieval.engine.training_impressions import Impression, read_impressions


def test_a_tag_joins_the_written_impression_that_it_names_or_becomes_one(tmp_path):
    written, tags = tmp_path / "written.jsonl", tmp_path / "tags.csv"
    written.write_text('{"queries": ["想家", "homesick"], "examples": ["好想吃家里的饭"]}', encoding="utf-8")
    rows = {"车票又没抢到": "想家 春运", "站了一夜的火车": "春运", "不在这些文件里": "下雨"}
    lines = [f"{digest(fingerprint(text))},{found}" for text, found in rows.items()]
    tags.write_text("\n".join(["sentence,tags", *lines]), encoding="utf-8")

    assert read_impressions(["车票，又没抢到", "站了一夜的火车", "没有标签的句子"], written, tags) == [
        Impression(["想家", "homesick"], written=["好想吃家里的饭"], real=["车票，又没抢到"]),
        Impression(["春运"], real=["车票，又没抢到", "站了一夜的火车"]),
    ]
