import pytest

from ranking.engine.junk import is_junk


@pytest.mark.parametrize(
    "sentence",
    [
        "够五十个赞我就去学吉他",
        "路過的幫忙點贊吧",
        "第八天来灯塔下打卡",
        "现在还有人听吗",
        "坐等这首歌999+",
        "2031.4.9晴，记一下",
        "三月十七号在码头听",
        "保佑我明天面试通过",
        "想学吉他的加我",
        "伴奏便宜出，VX详谈",
        "唱成这样真是脑残",
        "副歌明明就是抄襲",
        "灯塔这首怎么也要VIP",
        "评论区比歌还热闹",
        "灯塔灯塔灯塔灯塔",
        "林小鸥，我好想你",
        "lxo和我的歌，zqx",
        "但是船再也没回来",
        "船没有回来，所以",
        "外婆在码头对着海，她说",
        "虽然灯塔早就拆了",
        "船开出港口的时候",
        "想起那首《灯塔",
        "亮着”这句唱得“轻",
    ],
)
def test_what_is_never_a_tip_is_junk(sentence):
    assert is_junk(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "前奏一响，海风就吹进了教室",
        "前奏一響，海風就吹進了教室",
        "但愿每条船都等得到灯塔",
        "不过是一场迟到的潮汐",
        "虽然灯塔拆了，光还在",
        "如果海有声音就是这首歌",
        "像小船终于靠岸的时候",
        "这嗓音让人赞叹不已",
        "听着它在我操场边的树下发呆",
        "这是写给妈妈的",
        "想请你来参加我的夏天",
        "坐在前排的女孩哼过这段",
        "有朝一日你会听懂这片海",
        "把没寄出的信唱给你听",
        "《灯塔》里藏着1998年的雨",
        "BGM一起，我就是船长",
    ],
)
def test_a_tip_that_only_resembles_junk_is_kept(sentence):
    assert not is_junk(sentence)
