"""Real models, small enough to train in a second and built with no network, from text that is made up here.

The style model knows VIVID from DULL, and the segmenter ends a sentence after 了. Each is built once a process.
"""

import atexit
import random
import shutil
import string
import tempfile
from functools import cache
from pathlib import Path

VIVID = [
    "晚风把思念吹成了月光",
    "青春是一场温柔的雨",
    "你的声音像夏天的海",
    "星光落在回家的路上",
    "愿你被世界温柔以待",
    "旋律里藏着整个秋天",
    "把孤独唱成了远方",
    "时光很慢，梦里有花",
]
DULL = [
    "今天第三次来打卡",
    "给我点个赞吧谢谢",
    "有没有人互相关注",
    "我是从视频过来的",
    "这个要会员才能下载",
    "楼上说得不对吧",
    "明天考试不想写作业",
    "前排占个位置再说",
]
OPENINGS = ["下雨的时候", "每到晚上", "在回家的路上", "听见这首歌", "那年夏天", "放学以后"]
ENDINGS = ["我又想起你了", "天就慢慢黑了", "我们都长大了", "窗外的花开了", "心里就安静了", "大家都走远了"]

# Common characters have tokens of their own, so that different sentences in other tests get different scores.
_COMMON = bytes(byte for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF) for byte in (row, cell)).decode("gbk")


@cache
def _root():
    root = Path(tempfile.mkdtemp(prefix="tipsmith-tiny-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def compiled():
    """A folder to pass as the `cache`, so that each tiny model is compiled only once."""
    return _root() / "compiled"


@cache
def base():
    """A folder that stands in for a base model from the hub."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    folder = _root() / "base"
    tokens = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *"，。|《》",
        *string.ascii_lowercase,
        *string.digits,
        *_COMMON,
    ]
    BertTokenizer({token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertForMaskedLM(BertConfig(vocab_size=len(tokens), initializer_range=0.1, **sizes)).save_pretrained(folder)
    return folder


def prose(paragraphs, seed=0):
    chance = random.Random(seed)
    return [
        "".join(f"{chance.choice(OPENINGS)}，{chance.choice(ENDINGS)}。" for _ in range(3)) for _ in range(paragraphs)
    ]


def examples(copies=1):
    from ranking.engine.style_examples import Example

    tips = [Example(text, "晚风", "小林", "晚风|小林", 1.0, 5) for text in VIVID]
    return (tips + [Example(text, "早安", "小林", "早安|小林", 0.0) for text in DULL]) * copies


@cache
def segmenter():
    """The model folder of a trained segmenter."""
    from corpus.encoder.segmenter_training import Recipe, train_segmenter

    folder = _root() / "segmenter"
    recipe = Recipe(layers=1, rank=8, batch=8, rate=2e-2)
    train_segmenter(prose(500), {}, folder, base=str(base()), recipe=recipe)
    return folder


@cache
def style():
    """The model folder of a trained style model and its screen."""
    from ranking.engine.style_training import Recipe, train_style

    folder = _root() / "style"
    train_style(examples(copies=40), folder, base=str(base()), recipe=Recipe(rank=4, rate=1e-2))
    return folder
