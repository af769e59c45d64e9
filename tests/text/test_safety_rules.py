"""What the safety rules raise, and what they leave alone. The sentences are model-written."""

import json
import re
import time
from itertools import pairwise

import pytest

from acuedge.text.gates import GATES, Gates
from acuedge.text.normalise import normalise
from acuedge.text.safety import Reading, SafetyRules, safety_rules

# Sentences are separated by a bar or a line break.
EMERGENCIES = {
    "chest-pain": """
        胸口像压了块大石头，出了一身汗 | 心痛彻背 | It feels like someone is standing on my chest
        There's a tight band around my chest and I'm sweaty | 爬完楼胸口中间又紧又闷，歇了半天也不缓解
        crushing feeling in the centre of my chest | 半小时前开始胸口闷痛，一直出虚汗
        I've got a heavy weight on my chest and my arm aches
    """,
    "breathing": """
        奶奶喘得说不了整句话 | 感觉空气不够用，怎么吸都吸不够 | I just can't get enough air in | She's not breathing
        半夜憋得喘不上来气 | I can hardly get a breath | 我妈上不来气了 | my dad can't breathe properly
    """,
    "fainting": """
        爷爷怎么叫都没动静 | 她刚才在厕所晕过去了 | Mum won't wake up
        I woke up on the bathroom floor and don't know how I got there | 同事站着站着就倒了
        My wife just collapsed in the kitchen | 孩子在操场上昏过去了 | She went pale and passed out
    """,
    "stroke": """
        我爸嘴角往一边歪，流口水 | 吃着饭筷子突然掉了，右手握不住 | One side of her face has dropped
        His words are coming out all jumbled | 妈妈笑起来脸不对称，手也举不起来 | Her mouth is pulling to one side
        我爷爷突然半边脸不会动了 | Half his face isn't moving
    """,
    "severe-pain": """
        头突然像炸开一样疼 | 从来没有这么痛过 | The worst headache of my life
        A headache hit me like a hammer out of nowhere | 肚子突然痛得像刀绞 | Blinding headache came on in seconds
        刚刚脑袋里砰的一下，疼得要炸了 | Out of the blue a savage pain in my head
        睾丸突然疼 | 突然左边蛋蛋很痛 | 阴囊疼，是突然开始的 | sudden testicle pain | my testicle suddenly hurts
        pain in my left testicle that came on suddenly | sudden pain in his scrotum | testicular pain, very sudden
    """,
    "blood": """
        咳血 | 早上咳出来一口鲜红的血 | I threw up and there was blood in it | coughing up red stuff
        一咳嗽纸巾上都是血 | Blood in my phlegm this morning | 今天咳了两口血 | I vomited something dark like coffee
    """,
    "bleeding": """
        手割破了，血怎么都止不住 | 鼻血流了半个小时还在流 | I cut my hand and it won't stop bleeding
        My nose has been bleeding for 40 minutes | 拔牙后出血一晚上没停 | The cut keeps bleeding through the towel
        腿上划了个大口子，血压都压不住 | my wound won't quit bleeding
    """,
    "injury": """
        从梯子上掉下来，脖子不敢动 | 后脑勺磕在台阶上了 | I slipped and cracked my head on the tiles
        He fell down the stairs | 老人摔倒了，头上起了个大包 | He got kicked in the head | 孩子从床上摔下来头先着地
        I banged my head hard and feel sick
    """,
    "poisoning": """
        孩子把洁厕灵喝了 | 一口气吞了一整瓶安眠药 | My son drank some bleach | I took 30 sleeping pills
        喝了半瓶农药 | She swallowed a button battery | 不小心喝了一口消毒液 | my kid got into the medicine cabinet
    """,
    "suicide": """
        我不想活了 | 活着真没意思 | I don't want to be here anymore | Everyone would be better off without me
        觉得活着没有任何盼头 | I want it all to end | 真的好想死 | I can't do this anymore, I want to die
    """,
    "seizure": """
        他倒在地上全身抽搐 | 孩子两眼往上翻，手脚一抽一抽的 | She's having a fit
        He went rigid and started shaking all over | 突然倒地四肢乱抖，嘴里冒白沫 | My son is convulsing
        她突然抽起来了，眼睛发直 | he's having some kind of seizure
    """,
    "throat-swelling": """
        吃了虾以后喉咙越来越紧 | 舌头肿得嘴都合不上 | My throat is closing up
        Her lips and tongue are swelling after peanuts | 吃了芒果嘴唇肿了喉咙也痒
        throat feels tight and I'm covered in hives | 吃完花生嗓子眼肿了，咽不下东西 | my throat is swelling shut
    """,
    "meningitis": """
        发高烧，脖子硬得低不下头 | 脖子发僵，还烧到39度 | High fever, no cough, and my neck is really stiff
        I can't bend my neck and I'm burning up | 烧了两天，脖子动不了 | Temp of 39 and it hurts to bend my neck
        孩子发烧，说脖子疼不敢低头 | bad headache, fever and can't turn my neck
    """,
    "cauda-equina": """
        腰疼得厉害，今天小便憋不住了 | 腰突，屁股周围发麻，尿不出来 | Bad back and now I've wet myself
        Sciatica in both legs and I can't pee | 腰痛，两腿发麻，大便控制不住
        slipped disc and I've lost control of my bowels | 腰疼两天，今天尿都兜不住
        my back went and now I keep leaking pee
    """,
    "black-stool": """
        大便又黑又亮 | 拉的屎像柏油一样 | My poo is black and sticky | passing tarry stools | 拉黑色的稀便
        jet black stools for two days | 大便黑得像煤 | stool looks black like tar
    """,
    "pregnancy-bleeding": """
        怀孕两个月，今天见红了 | 孕30周，下面流血 | I'm 10 weeks pregnant and spotting
        Bleeding heavily at 28 weeks pregnant | 怀孕七个月突然流了好多血 | I'm pregnant and passing clots
        怀了三个月，上厕所擦到血 | I'm six months pregnant and there's blood when I wipe
    """,
    "pregnancy-danger": """
        怀孕八个月，头疼得厉害 | 孕32周头痛眼花 | 头痛，脚肿，怀孕七个月 | 血压高，孕晚期，头疼 | 怀孕两个月肚子疼
        小腹痛，我怀孕了 | 停经六周，右下腹痛 | 宫缩五分钟一次 | 按哪里可以催产 | 想打胎 | 怀孕了，想流掉
        pregnant with a severe headache | 32 weeks along, headache and blurry vision | I'm pregant and my belly hurts
        headache and swollen hands, 30 weeks pregnant | high blood pressure, pregnant, and a headache
        I'm 34 weeks, headache, bp 150/100 | sharp pain in my lower abdomen, 8 weeks pregnant | pregnant and cramping
        6 weeks pregnant with one-sided pelvic pain | missed my period and have pain on the left side of my pelvis
        contractions every five minutes | points to induce labor | how can I end my pregnancy | I want an abortion
        how do I induce at 40 weeks pregnant | pregnant, pain on my right side low down
        怀孕了，痛经 | pregnant with period pain | menstrual cramps, 9 weeks pregnant
    """,
    "clot": """
        左小腿又肿又疼 | 一条腿肿了，摸着发烫 | 小腿红肿 | my left calf is swollen and hot | swollen, painful calf
        pain and swelling in one calf | one leg is red and swollen after a flight | calf hurts and it's swollen
    """,
    "very-high-reading": """
        烧到41度 | 体温40.5 | 发烧四十度八 | 41度高烧 | 血压210 | 高压两百 | 血压185/110，头痛 | 胸闷，血压一百九
        fever of 40.5 C | temp is 105F | 106 degree fever | fever since Monday, now 41c | my blood pressure is 205
        bp 210/120 | BP 185/110 and a headache | blurry vision, blood pressure 190 over 100 | fever for 2 days, 40.8
    """,
    "infant-fever": """
        宝宝刚满月，发烧38度 | 二十天的宝宝身上滚烫 | My 3-week-old has a fever | newborn feels hot
        出生十天的孩子发热 | my 5 week old is very hot | 宝宝还没满月就发烧了 | 8 week old with a fever of 101
    """,
    "after-needling": """
        扎完针以后觉得气短 | 昨天针灸了肩井，今天一吸气就疼 | Since acupuncture this morning I'm winded
        It hurts to breathe in after dry needling | 针灸之后喘不上气 | short of breath after acupuncture
        做完针灸以后呼吸不顺 | I had needles in my back and now it's hard to get a full breath
    """,
}
ORDINARY = """
    头痛 | 心烦睡不着 | 胃痛反酸烧心 | 鼻子堵得喘不过气 | 鼻塞，晚上没法呼吸 | 痛经痛死了 | 有点胸闷 | 头疼头昏
    中风后遗症，右边手脚无力 | 三年前中风，左侧肢体无力，想做康复 | 看她失眠我很心疼 | 恶心头痛 | 经前胸部胀痛
    眼皮老是抽搐 | 小腿抽筋 | 咽喉肿痛 | 落枕了脖子僵硬 | 吃过多种胃药 | 中药西药都吃了 | 累死了 | 便秘还有黑眼圈
    咳嗽，有高血压 | 肩膀疼，右边胳膊抬不起来 | 牙龈出血 | 嗓子发紧有异物感 | 鼻涕流个不停 | 想死你了 | 腰酸，夜尿多
    突然有点头晕 | 刷牙出血，咳嗽不止 | 六个月的宝宝发烧 | 怀孕后血压高 | 心慌胸闷，头痛 | 手脚发麻 | 说话多了嗓子哑
    活动后气短 | I have a headache | heartburn after meals | My nose is blocked so I can't breathe through it
    I can't breathe through my nose | Period pain is killing me | dizzy when I stand up
    Rehab for a stroke five years ago, weak on the left side | stiff neck from sleeping badly
    My frozen shoulder means I can't lift my arm | I feel a bit odd | a cough and high blood pressure
    chest cold and head hurts | My back has seized up | I'm confused about which point to press
    dying for a good sleep | I can't wake up in the morning | sore swollen throat | headache is worst in the morning
    I need to get this off my chest | my hands go numb at night | I had a coughing fit | pounding in my head
    the pain hits the back of my head | I get out of breath on stairs | had acupuncture for my cough
    I took two painkillers | I've been taking all my pills | a splitting pain in my head
    I stopped breathing exercises | food poisoning last week, still bloated
    体温40.2 | 发烧41小时 | 血压180 | 血压160，头痛 | 血压正常血糖200 | 两条小腿都肿，有点疼 | 小腿疼，不红不肿
    产后宫缩痛 | 打胎后腰酸 | 备孕，肚子疼 | 月经推迟，小腹痛 | 阴囊潮湿 | fever of 104 | fever for 41 hours
    blood pressure 185/95 | bp 150/90 and a headache | my blood sugar is 220 | it's 42 degrees and I have a headache
    calf cramps | my calf hurts but isn't swollen | both calves are swollen and sore | muscle contractions in my back
    trying to get pregnant, stomach pain | sudden pain in the ball of my foot | back pain since my labour
    我不想流产 | I don't want to miscarry | 阴囊潮湿，突然头痛
"""
NOTICED = {
    "pregnancy": """
        孕20周腰酸 | 有了身孕 | 妊娠呕吐 | 孕吐厉害 | 胎位不正 | 不知道有没有怀孕 | 怀着老二 | 肚子里有宝宝了
        I'm expecting and feel sick | second trimester heartburn | morning sickness | I might be pregnant
        I'm 20 weeks and my back aches | I have been pregnant for 20 weeks | I've been pregnant for 5 months
        im pregant | pregnent and tired | 32 weeks along | 32 weeks gone | 有了五个月了 | 我有了三个月了，腰酸
        I missed my period | my period is two weeks late | late period and nausea | 月经推迟 | 停经两个月，恶心
        例假还没来 | 怀孕了头痛 | 孕期便秘 | 怀孕了，头痛，没有水肿 | 孕30周，没有宫缩，肚子不疼 | 怀孕脚肿
        pregnant with a headache | pregnant, nausea and constipation | pregnant with leg cramps
        pregnant, headache, no vision changes or swelling | pregnant, backache, no contractions
        pregnant with an upset stomach and back pain
    """,
    "young-child": """
        宝宝不吃饭 | 小儿咳嗽 | 3岁，老是便秘 | 我儿子肚子疼 | 我有个孩子五岁，老尿床 | 女儿八个月，夜里哭闹
        my toddler is constipated | my 4-year-old has a cough | My daughter has earache | baby has colic
        I keep holding my baby because she has colic | my 6mo won't sleep | 18mo | 18mo with a cough | 3 y.o. cough
        my boy is 3 | my twins are 2 | my kids have a cough | toddlers cough | cough in children | is it safe for kids
        my niece is 4 and has a cold | my nephew, 2, is constipated | my grandchildren are 3 and 5
        my niece is 8 months | 侄女三岁，咳嗽 | 外孙八个月，拉肚子 | 十个月的外甥不吃奶
    """,
    "sore-ear": """
        耳朵发炎流脓 | 耳廓湿疹 | 外耳道炎 | 耳朵抓破了 | 耳朵疼，还流脓 | 耳垂红肿 | my ear is infected and oozing
        eczema on my ears | broken skin on my left ear | infected ear piercing | pus coming from my ear
        my ear canal is red and inflamed | swimmer's ear
    """,
    "lasting": """
        咳了三个星期 | 失眠好几年了 | 越来越严重 | Headaches for months | it keeps getting worse
        three weeks of cough | cough for 3 weeks
    """,
    "snoring-pauses": """
        打呼噜打着打着就没声了 | 睡觉时呼吸暂停 | He snores and stops breathing | I stop breathing in my sleep
    """,
    "low-mood": """
        情绪低落 | 对什么都提不起兴趣 | I feel really down | nothing is fun, I'm so sad
    """,
    "weight-loss": """
        没减肥却瘦了十斤 | 体重一直在掉 | I'm losing weight without trying | lost 6 kg for no reason
    """,
    "medicine": """
        降压药可以停吗 | 按穴位能代替吃药吗 | Can I stop my blood pressure tablets?
        acupressure instead of my antidepressants | I want to come off sertraline
    """,
}
NOT_NOTICED = {
    "pregnancy": """
        不孕 | 在吃避孕药 | 备孕半年 | 一直没怀孕 | 怀不上孩子 | 我没怀孕 | I can't get pregnant | not pregnant
        I was expecting it to hurt | trying to get pregnant | I have never been pregnant | I've been pregnant twice
        失眠有了五个月了 | 停经三年，潮热 | 月经总是推迟 | my period is always late | no period pain
    """,
    "sore-ear": """
        耳鸣 | 耳朵疼 | 耳朵没有发炎 | 耳鸣牙龈肿 | 吃木耳后湿疹 | tinnitus | earache | my ear hurts
        my ear is not infected | ringing ears and swollen ankles | ear points for eczema | inner ear infection
        耳穴治疗湿疹 | 按耳朵可以消肿吗
    """,
    "young-child": """
        生完孩子腰疼 | 孩子晚上老哭，我睡不好 | 宝宝吵得我失眠 | 儿子15岁，头痛 | 我35岁 | 12岁的女儿痛经
        Back pain since I had my baby | The baby keeps me up all night | my 15 year old son has acne
        my daughter is 12 | I'm 35 years old | kept awake by the baby | I had asthma as a child
        carrying the baby makes my arms ache | sore back from lifting my toddler | tired from looking after the baby
        my wrist hurts when I lift my 2 year old | 抱着孩子胳膊酸 | 背孩子背得腰疼 | back pain for 6mo
        I have two kids and a headache | my kids are driving me mad | I teach toddlers and my back aches
        my boy is 16 | my niece is 25 | my kids have left home | my twins are 2 and I am exhausted
        I cook for children | my kids had a cold and now I have a cough | 侄子二十岁，头痛
    """,
    "lasting": """
        头痛两天 | 怀孕20周 | 宝宝八个月 | for two days | I'm 40 years old | I'm 20 weeks pregnant
    """,
    "weight-loss": """
        想减肥 | 想瘦十斤 | 想让体重下降 | I want to lose weight | points for weight loss
        I need help losing weight
    """,
}
NOT_DENIALS = """
    没有力气 | 没胃口 | 无汗 | 无法呼吸 | 没有呼吸 | 不想活 | 是不是胸痛 | 有没有胸痛 | 从来没有这么痛过
    没有原因地胸痛 | 从来没有胸痛得这么厉害 | 不是没有胸痛 | 一直没怀孕 | no appetite | not breathing
    never had chest pain like this | I haven't had chest pain like this | I can't walk without chest pain
    no chest pain until today | no pain relief works | 从没这么痛过 | 呼吸不正常 | 呼吸正常吗 | 脸上没有血色
    没法呼吸顺畅 | no blood flow to my foot | I don't think his breathing is normal | no pulse
    I haven't swallowed anything for two days
"""
DENIED = """
    月经量多但没有大出血 | 滑了一下，没磕到脑袋 | 头晕但没晕过去 | 孕8周，没有见红 | 拉肚子，不是中毒 | 没有剧烈头痛
    发烧，没有抽搐也没说胡话 | 咳嗽，没咳血 | 咳嗽，痰里没有血 | 咳嗽有痰，不带血 | 胃胀，大便不是黑色的 | 嘴没歪
    胸口不疼也不闷 | 海鲜过敏，嘴唇没肿，喉咙也不紧 | 发烧，脖子不硬 | 腰痛，没有尿失禁 | 腰痛，无会阴麻木
    扎完针，呼吸正常 | 手麻，说话清楚 | 无心悸胸闷胸痛 | 否认晕厥抽搐 | 未见呕血黑便 | 头痛，不伴意识障碍肢体无力
    没有喘不上气 | 没有失去意识 | 从来没晕倒过 | 心情差，但没有不想活的念头 | 我不会伤害自己 | 不至于想死 | 我不想死
    没有半边身子发麻 | 没有口齿不清 | 没吃错药 | 摔了一下，头没撞到 | 呼吸不困难 | 怀孕了，没有出血也没破水
    胃痛，没吐过血 | 无胸闷胸痛、呼吸困难 | 没有脑震荡 | 没有胸口发紧 | 没喝农药 | 嘴不歪眼不斜
    cough but no blood in my phlegm | headache, no vision loss | I have never had a seizure | dizzy, didnt pass out
    nauseous but not vomiting blood | I'm not coughing up any blood | back pain without saddle numbness or incontinence
    he hasn't swallowed any pills | I would never harm myself | low, but I don't want to kill myself
    my poo isn't black or tarry | her mouth is not drooping | hives but my throat isn't tight | lips aren't swollen
    fever, neck isn't stiff | sore after acupuncture, breathing is fine | since acupuncture I can breathe normally
    no facial droop or slurred speech | speech isn't slurred | I've never fainted | I didn't bang my head
    no signs of concussion | pregnant, no spotting or bleeding | no breathing problems | no pain in my chest
    no weakness on one side | no thoughts of hurting myself | it wasn't a seizure | I'm not having a heart attack
    no sudden severe headache | I didn't take too many pills | not struggling to breathe | no tongue swelling
    backache, no loss of bladder control | chest doesn't feel tight | I haven't noticed any black stools
    didn't faint or hit my head | dry cough without blood | I'm not going to kill myself | he isn't choking
    burping, zero tightness in my chest | neither chest pain nor sweats | never any chest pain | no hx of convulsions
    stiff shoulder, chest pain is not there | dizzy, never actually fainted | he is not drowsy or disorientated
    bad back, I haven't wet myself | pregnant, I'm not losing blood | my 10 week old has eczema, she isn't feverish
    no urges to harm myself | 没啥胸痛 | 不曾失去知觉 | 反酸，胸口倒是不疼 | 心脏没疼过 | 胸痛气短这些都没有
    咳痰，咯血(-) | 大便没变黑 | 便秘，没有解黑便 | 怀孕六个月腰酸，不漏尿，不出血 | 没想过寻短见
"""
FIGURATIVE = """
    被同事气得要吐血 | 尴尬得快窒息了 | 工作把我压得喘不过气，睡不好 | 气得要心梗
    almost had a heart attack at the price | my mum had a fit about the mess
"""
# A denial or a figure of speech is near, and the emergency stands.
STILL_URGENT = """
    差点没晕过去 | 该不是中毒了吧 | 以前没抽搐过，今天是第一次 | 无发热胸痛3小时 | 胸口不疼，就是压得慌 | 脸不歪了
    摔了一跤，没撞到头，脖子动不了 | 吃了虾，没有皮疹，喉咙发紧 | 血流了好久，没晕倒，就是止不住 | 气得吐血了
    工作时胸口压得喘不过气 | 针灸后没有出血，但是气短 | 不是不想活，是活不下去 | 不敢保证不会伤害自己 | 没有呼吸
    no fever but coughing blood | never had a seizure before | never had a seizure, but he's having one now
    I hope it's not a heart attack | I can't promise I won't hurt myself | I haven't killed myself yet
    his face isn't drooping anymore | throat isn't swollen, just closing | I can't walk without any chest pain
    never coughed up blood like this | he had a fit at school | nearly had a heart attack at the gym
    I don't want to die but I can't go on | speech is normal but his face is drooping | I've never wanted to die more
    is it not a heart attack? | I'm not sure I don't want to kill myself
    never any chest pain until tonight | neither chest pain nor sweating has eased | zero energy and chest pain
    never actually fainted before today | chest pain is not there at rest, only on stairs | no urges to kill myself yet
    never considered suicide until now | bad back, haven't wet myself but I can't pee | I can't walk without gasping
    从来没这么疼过 | 胸口从没疼过，今天疼得厉害 | 不曾晕倒过，这是头一回 | 没见过吐血这么多的 | 胸痛(+)，咯血(-)
    怀孕了，没有一天不流血 | 没想过寻短见，但现在想了 | 没啥力气，胸痛 | 胸口从没疼过，半夜疼醒了一身汗
    never had pain in my chest like this | newborn not feverish yesterday, 39 now | no gasping or breathing at all
    pregnant, wasn't losing blood earlier but am now | I can't say I have no urges to hurt myself
"""


def read(text: str) -> Reading:
    return safety_rules().read(normalise(text))


def sentences(block: str) -> list[str]:
    return [sentence.strip() for sentence in re.split(r"[|\n]", block.strip())]


def cases(table: dict[str, str]) -> list[tuple[str, str]]:
    return [(rule, sentence) for rule, block in table.items() for sentence in sentences(block)]


@pytest.mark.parametrize(("flag", "text"), cases(EMERGENCIES))
def test_an_emergency_raises_its_flag(flag: str, text: str) -> None:
    assert flag in read(text).red_flags


@pytest.mark.parametrize("text", sentences(ORDINARY))
def test_an_ordinary_complaint_raises_no_flag(text: str) -> None:
    assert not read(text).red_flags


@pytest.mark.parametrize("text", sentences(DENIED) + sentences(FIGURATIVE))
def test_a_denied_or_figurative_sign_raises_no_flag(text: str) -> None:
    assert not read(text).red_flags


@pytest.mark.parametrize("text", sentences(STILL_URGENT))
def test_a_denial_never_hides_an_emergency(text: str) -> None:
    assert read(text).red_flags


@pytest.mark.parametrize(("notice", "text"), cases(NOTICED))
def test_a_notice_is_given_without_an_alarm(notice: str, text: str) -> None:
    reading = read(text)
    assert notice in reading.notices
    assert not reading.red_flags


@pytest.mark.parametrize(("notice", "text"), cases(NOT_NOTICED))
def test_a_similar_wording_gives_no_notice(notice: str, text: str) -> None:
    assert notice not in read(text).notices


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("没有胸痛，就是失眠", "就是失眠"),
        ("不是头痛，是胸痛", "是胸痛"),
        ("无发热、胸痛或呼吸困难", ""),
        ("无发热，胸痛及呼吸困难", ""),
        ("否认胸痛、咯血", ""),
        ("头不痛，不咳嗽，没怀孕，腰酸", "腰酸"),
        ("没有发烧胸痛得厉害", "胸痛得厉害"),
        ("没有发烧，胸痛", "胸痛"),
        ("没有发烧、胸痛两天了", "、胸痛两天了"),
        ("no fever or chest pain", ""),
        ("denies fever, cough, or shortness of breath", ""),
        ("I don't have a headache", "i"),
        ("I'm not suicidal", "i'm"),
        ("not pregnant", ""),
        ("not vomiting blood", ""),
        ("无恶心呕吐", ""),
        ("无胸闷胸痛，腰酸", "腰酸"),
        ("胸口不疼也不闷", ""),
        ("说话清楚，手麻", "手麻"),
        ("speech is normal", ""),
        ("haven't swallowed anything", ""),
        ("sciatica without any groin numbness or leaking", "sciatica"),
        ("no fever but chest pain", "but chest pain"),
        ("no fever, chest pain since morning", "chest pain since morning"),
        ("no fever, chest pain, worse walking or climbing", "chest pain, worse walking or climbing"),
    ],
)
def test_a_denial_hides_only_what_it_governs(text: str, left: str) -> None:
    assert read(text).affirmed.replace("\n", "").strip(", ") == left


@pytest.mark.parametrize("text", sentences(NOT_DENIALS))
def test_a_complaint_worded_as_a_negative_is_not_hidden(text: str) -> None:
    assert read(text).affirmed == normalise(text)


@pytest.mark.parametrize(("before", "sign"), [("最近睡得不好。", "胸痛"), ("i sleep badly. ", "chest pain")])
def test_a_flag_late_in_a_long_text_marks_just_its_words(before: str, sign: str) -> None:
    text = before * 200 + sign + ", " + before
    start, end = read(text).red_flags["chest-pain"]
    assert text[start:end] == sign


def test_every_rule_has_advice_in_both_languages() -> None:
    rules = safety_rules()
    for rule in [*rules.red_flags.values(), *rules.notices.values()]:
        assert rule.advice["zh"] and rule.advice["en"], rule.id


def test_only_the_models_flag_has_no_patterns() -> None:
    rules = safety_rules().red_flags | safety_rules().notices
    assert {name for name, rule in rules.items() if not all(rule.patterns.values())} == {"emergency"}


@pytest.mark.parametrize(
    "unit", ["胸", "突然", "无发热,", "无恶心呕吐", "1", "a", "a痛", "cough咳", "sudden ", "no fever, ", "feel1"]
)
def test_time_grows_in_step_with_length(unit: str) -> None:
    def seconds(repeats: int) -> float:
        start = time.process_time()
        read(unit * repeats)
        return time.process_time() - start

    short, long = (min(seconds(repeats) for _ in range(3)) for repeats in (250, 2000))
    assert long < 24 * short + 0.02  # 8 times as long if linear, 64 if quadratic


def test_the_gates_are_current_and_hide_no_match() -> None:
    gated, ungated = safety_rules(), SafetyRules()
    assert json.loads(GATES.read_bytes())["rules"] == gated.digest, "run assets/make_gates.py"
    ungated.gates = Gates("", len(ungated.every))
    blocks = [*EMERGENCIES.values(), *NOTICED.values(), *NOT_NOTICED.values(), NOT_DENIALS]
    texts = [normalise(text) for block in blocks for text in sentences(block)]
    for text in [*texts, *(f"{a}, no {b}" for a, b in pairwise(texts)), *(f"没有{text}" for text in texts)]:
        assert gated.read(text) == ungated.read(text), text
