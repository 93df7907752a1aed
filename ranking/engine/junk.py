"""Cheap rules for what is never a tip.

The rules aim at precision: what they miss is left to the style model, but what they catch no model gets to see.
They read simplified lower-case text, so they hold for traditional characters too.
"""

import re

from corpus.text.cleaning import simplified

_N = "[0-9零一二两三四五六七八九十百千万]"
_LATIN = "(?<![a-z])(?:{})(?![a-z])"
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡杜苏魏程吕丁沈姚卢姜崔谭陆"
_INITIALS = "(?!jj|dj|bgm|ktv|cd|cp|mj)[b-df-hj-np-tw-z]{2,3}"

# Anywhere in the sentence.
_SUBJECTS = {
    "begging": (
        rf"(?:{_N}个?|[求互刷集别请骗高]|给我?个|点个|一个)赞(?![叹美扬歌颂])|点赞|赞我|赞[一多过到]|顶我|顶上去|送我上|互[粉关]|回[关粉]"
        r"|关注我|求(?:关注|翻牌|推荐|谱|资源|链接|歌名|伴奏|封面)|翻我|私[信聊]|艾特|举个?(?:爪|手$)|的留[，下个]|扣1"
    ),
    "check-in": (
        rf"打卡|签个?到|(?<![史古])留名|前排(?:$|[，留围占])|抢沙发|到此一游|还愿|考古|观光团"
        rf"|{_N}楼$|第{_N}+[条个]?评|999(?![0-9朵])|[0-9][wk万]?[+＋]"
        r"|还?有(?:没有|多少)?[人谁]还?在?听[的吗嘛么没啊]|还有人(?:[吗嘛么]|在?听)|[谁人][和跟]我一样"
        r"|(?:抖音|快手|b站|视频|热搜)[上里]?(?:过?来|刷到)"
    ),
    "date": (
        rf"(?:19|20)[0-9]{{2}}[ ./年-]{{1,2}}[01]?[0-9][ ./月-]|(?<![0-9])[0-9]{{1,2}}[./][0-9]{{1,2}}[./号日]"
        rf"|{_N}月{_N}{{1,3}}[日号]|(?<![0-9])20[12][0-9][年了]?(?:[了，]|还|我?依)|今天是(?:{_N}{{2}}|我的?生日)|倒计时"
    ),
    "wish": (
        r"(?:成功|一定|[考研本]|，|^)上岸|保佑|[中高]考(?:加油|必胜|顺利|大捷)|(?:[明后今]天|马上|祝.?)要?[中高]考"
        r"|逢考必|金榜题名|[别不]挂科|(?<![别说])祝我(?![们的]|$)|祝自己|接好运|生日快乐"
    ),
    "advert": (
        r"[0-9]{7}|(?<![参增])加我|[加进]群|群号|微信号|[薇威]信|公众号|主页|直播间|兼职|代[写刷购]|[自可]领(?![略悟会])|免费领|礼品卡|扩列|处对象|搭子|订阅|"
        + _LATIN.format("vx|wx|cpdd|dd|subscribe")
    ),
    "abuse": (
        r"[傻煞沙装撕][逼b屄叉x]|[傻煞]比|尼玛|你麻痹|[你他]妈(?!妈)[的逼]|[操草艹]你|我日你|特么|踏马|卧槽|我[操艹](?![场心作控])"
        r"|(?<!妈)妈[的蛋](?:，|$)|脑[残抽瘫]|智障|弱智|贱[人货]|婊|畜[生牲]|狗屁|放屁|个屁|屌|鸡巴|勾[八巴]"
        r"|去死|[死吃]全家|吃屎|滚[吧蛋出开啊]|闭嘴|垃圾(?![桶堆箱])|恶心|有病[吧啊]|[依一][托坨]答辩|低人一等|唐氏|"
        + _LATIN.format("sb|tmd?|nmsl|cnm|mlgb|md|fuck[a-z]*|shit|bitch[a-z]*")
    ),
    "harm": (
        r"(?<![独各兀来暗])自[杀残](?![式留缺存酷])|割腕|(?<!年)轻生|寻死|安眠药|遗书|(?<!心)跳[楼海河江]|(?<![不树])上吊"
        r"|不想活(?![成在得])|活不下去|一了百了|(?<![梦思幻理])想去?死(?![你我他她在后])"
        r"|(?:死|醒不过来|长眠).{0,8}解脱|想杀人|砍[人死]|[抛分]尸"
    ),
    "sex": r"约炮|(?<![推打离])开房|(?<![叫当看])做爱(?![做的情人你心])|" + _LATIN.format("g点"),
    "fan fight": (
        r"抄袭|黑子|黑粉|[喷杠][子精]|[勿别]喷|引战|招黑|拉踩|水军|控评|蹭热|碰瓷|洗白|饭圈|营销号|吊打|封杀|黑幕"
        r"|不爱听就|爱听不听|不喜欢就?别听"
    ),
    "platform": (
        r"网易|云村|酷[狗我]|虾米|q{1,2}音|[某抖]音|日推|私人fm|会员|[收付]费|版权|下架|黑胶|绿钻|评论|热评|楼[上下主](?:的|说|那位)|置顶|"
        + _LATIN.format("s?vip")
    ),
    "chant": r"^(\D{2,10}?)(?:[，、 ]?\1){2,}.?$|(\D{6,10})[，、 ]?\2$|哈哈哈",
    "private message": (
        rf"^[{_SURNAMES}]\w{{1,2}}，?(?:我[真的好很不还是]*(?:爱|想|喜欢)你|对不起|晚安|再见)|^[{_SURNAMES}](?:先生|小姐|同学)，"
        rf"|^{_INITIALS}[，我你]|[，你]{_INITIALS}$"
    ),
}

# A sentence that leans on its neighbours.
_OPENINGS = (
    "但是|但(?![愿凡求])|可是|不过(?![是如])|然而|然后|而(?![今立])|所以|因此|于是|并且|况且|何况|否则|不然|却|便(?![利宜])|以及|或者(?!.*或)|导致"
    "|结果(?![并不已是])|接着|另外|其次|甚至|也是|比如|例如|也就是|换句话|反而|还有(?![什多比谁])|回复|同上|对了，|[对是嗯][啊呀的]?，|的(?![确士])|[了吗呢吧][，、]"
)
_ENDINGS = (
    "可是|然后|而且|所以|因为|虽然|并且|或者|比如|以及|[就只而于还却但总也正真才像]是|(?<![说过心])的话|(?<![对跟和听])[我你他她]说|问[我他她]|一句话?|觉得|叫做"
    "|，(?:[我你他她但可而就那又也都还]|我们|如果|现在|后来|从此|如今|其实|结果|希望|可能|也许|突然|然而|最后)"
)
# The first half of a pair whose second half never comes.
_UNANSWERED = (
    "(?:虽然|尽管(?!去))[^，但却可还仍]*|(?:即使|哪怕|无论|不管|不仅|不但|既然)[^，却也都还就总依仍只]*"
    "|(?:如果|假如|要是|每?当[你我他她])[^，就那会还该多能请便才定都也我]*"
    "|(?:(?!想起|记得|怀念|回到|[是像]).)*的时候"
)

_JUNK = re.compile("|".join(_SUBJECTS.values()))
_DANGLING = re.compile(rf"(?:{_OPENINGS})|(?:{_UNANSWERED})$")
_CUT_OFF = re.compile(rf"(?:{_ENDINGS})$")
_LONGEST_ENDING = 3
_BRACKET = re.compile(r"[“”「」『』《》【】（）()\[\]\"]")
_PAIRS = list(zip("“「『《【([", "”」』》】)]", strict=True))
_HALF_WIDTH = str.maketrans("（）", "()")


def is_junk(sentence: str) -> bool:
    """Whether the sentence is on one of the barred subjects, or is a fragment."""
    text = simplified(sentence).lower()
    return bool(
        _DANGLING.match(text)
        or _CUT_OFF.search(text[-_LONGEST_ENDING:])
        or (_BRACKET.search(text) and _unbalanced(text.translate(_HALF_WIDTH)))
        or _JUNK.search(text)
    )


def _unbalanced(text: str) -> bool:
    return text.count('"') % 2 == 1 or any(
        text.count(opener) != text.count(closer) or text.find(closer) < text.find(opener) for opener, closer in _PAIRS
    )
