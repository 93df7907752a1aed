import json
import random
import subprocess
import sys

import numpy as np
import pytest

from retrieval.engine.doc2vec import DIMENSIONS, Doc2Vec, train_doc2vec
from workspace.errors import Refusal

TOPICS = {
    "sad": "眼泪 纸巾 哭泣 难过 伤心 分手 离别 孤独 失眠 遗憾 心痛 思念 回忆 寂寞 深夜 告别 失望 委屈 后悔 叹息",
    "trip": "旅行 火车 行李 远方 沙漠 草原 公路 车票 地图 背包 雪山 海岛 机场 风景 出发 帐篷 相机 护照 轮船 旅馆",
    "school": "老师 同桌 考试 教室 黑板 操场 作业 毕业 校服 课本 食堂 宿舍 同学 试卷 粉笔 班长 上课 放学 书包 成绩",
}


def sentences():
    chance = random.Random(0)
    return [
        (song, "我们的" + "，".join(chance.sample(text.split(), 4)))
        for song, text in TOPICS.items()
        for _ in range(150)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("doc2vec")
    train_doc2vec(sentences(), folder)
    return folder


@pytest.mark.parametrize(("query", "best"), [("眼泪", 0), ("旅行", 1), ("考试", 2), ("考試", 2)])
def test_a_query_finds_the_sentence_that_never_says_the_word(folder, query, best):
    model = Doc2Vec(folder)
    found = model.sentences(["纸巾和叹息", "带上行李和地图", "同桌在教室"]) @ model.queries([query])[0]
    assert found.argmax() == best


def test_the_song_is_the_topic_and_function_words_are_left_out(folder):
    card = json.loads((folder / "model.json").read_bytes())
    assert (card["topics"], card["sentences"]) == (3, 450)
    assert "纸巾" in card["words"]
    assert not {"我们", "的"} & set(card["words"])


def test_a_text_has_a_unit_vector_or_zeros_if_no_word_is_known(folder):
    vectors = Doc2Vec(folder).sentences(["火车开往远方", "quantum", ""])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0, 0])
    assert Doc2Vec(folder).sentences([]).shape == (0, DIMENSIONS)


def test_searching_needs_no_gensim_and_gives_the_same_vector_in_another_process(folder):
    script = (
        "import sys, pathlib; from retrieval.engine.doc2vec import Doc2Vec;"
        "print(Doc2Vec(pathlib.Path(sys.argv[1])).queries(['眼泪'])[0, 0], 'gensim' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, folder], text=True)
    assert output.split() == [str(Doc2Vec(folder).queries(["眼泪"])[0, 0]), "False"]


@pytest.mark.parametrize("few", [[], [("sad", "眼泪不够用了")] * 50])
def test_too_little_text_is_refused(tmp_path, few):
    with pytest.raises(Refusal, match="too little text"):
        train_doc2vec(few, tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_training_can_be_cancelled_and_leaves_no_model(tmp_path):
    def cancel(share):
        if share > 0.05:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train_doc2vec(sentences(), tmp_path / "model", cancel)
    assert not (tmp_path / "model").exists()


def test_a_damaged_model_is_refused(folder, tmp_path):
    (tmp_path / "model.json").write_bytes((folder / "model.json").read_bytes())
    (tmp_path / "weights.safetensors").write_bytes(b"half a file")
    with pytest.raises(Refusal, match="no readable model"):
        Doc2Vec(tmp_path)
