from datetime import date

import pytest

from acuedge import InputError
from acuedge.text.normalise import normalise
from acuedge_archive.features.rules import features_of, terms_in
from acuedge_archive.records.dates import read_dates


@pytest.mark.parametrize(
    "field, cell, wanted",
    [
        ("prescription", "大生地15g，细生地 10 克、杏仁(打碎)9G", "生地黄 杏仁"),
        ("prescription", "当归三钱 三七三钱 五味子一钱五分 百合一两半 半夏二钱", "当归 三七 五味子 百合 半夏"),
        ("prescription", "当归10g白芍12g川芎6g 7剂，水煎服，每日1剂", "当归 白芍 川芎"),
        ("prescription", "当归白芍川芎各10克 炒黄柏 姜汁炒川连 生石膏30g先煎", "当归 白芍 川芎 黄柏 黄连 石膏"),
        ("prescription", "黃芪１５ｇ；炙甘草 1.5g；大枣3枚 某某草6-9g", "黄芪 炙甘草 大枣 某某草"),
        ("prescription", "合谷 太冲(双) 甘草", "LI4 LR3 甘草"),
        ("points", "LI4 LR 3, st-36; SJ5 EX-HN3", "LI4 LR3 ST36 TE5 EX-HN3"),
        ("points", "双侧足三里、三阴交，二间 十宣 留针30分钟", "ST36 SP6 LI2 EX-UE11"),
        ("points", "Hegu (LI4), Taichong and Zusanli", "LI4 LR3 ST36"),
        ("points", "神门；耳穴：神门、心", "HT7 ear:TF4 ear:CO15"),
        ("points", "HT7; ear:HX6,7i; ear:LO7,8,9; ear-eu:point-zero", "HT7 ear:HX6,7i ear:LO7,8,9 ear-eu:point-zero"),
        ("points", "LI4,LR3,ST36", "LI4 LR3 ST36"),
        ("ear_points", "神门 TF4 交感", "ear:TF4 ear:AH6a"),
        ("tongue", "苔厚黄", "苔厚 苔黄"),
        ("tongue", "舌淡红苔薄白", "舌淡红 苔薄 苔白"),
        ("tongue", "舌红少苔，边有齿痕", "舌红 苔少 舌有齿痕"),
        ("tongue", "苔薄，黄，质暗", "苔薄 苔黄 舌暗"),
        ("tongue", "Red tongue with a thin yellow coating", "舌红 苔薄 苔黄"),
        ("tongue", "舌不红", ""),
        ("coating", "白腻", "苔白 苔腻"),
        ("pulse", "脉弦滑", "弦脉 滑脉"),
        ("pulse", "wiry and rapid", "弦脉 数脉"),
        ("pathogenesis", "肝肾亏虚", "肝虚 肾虚"),
        ("therapy", "清热解毒", "清热 解毒"),
        ("disease", "1.慢乙肝 2.2型糖尿病", "慢性乙型肝炎 2型糖尿病"),
        ("disease", "1.慢乙肝；排除肺癌", "慢性乙型肝炎"),
        ("lab_tests", "ALT 86U/L↑ AST 30，HBsAg(-)，某指标 3.5↓", "丙氨酸氨基转移酶↑ 天冬氨酸氨基转移酶 某指标↓"),
        (
            "points",
            "LI 4, 11; BL23-25, 40; Liver 3, Large Intestine 20, 20 min",
            "LI4 LI11 BL23 BL24 BL25 BL40 LR3 LI20",
        ),
        ("points", "电针(足三里、三阴交) 合谷透后溪 温针灸中脘 神门(耳)", "ST36 SP6 LI4 SI3 CV12 ear:TF4"),
        ("points", "avoid LI4 and SP6; used PC6, e-stim 2Hz; LR3 not needled", "PC6"),
        ("points", "耳穴：神门、心；体穴：神门；禁针合谷、三阴交", "ear:TF4 ear:CO15 HT7"),
        ("prescription", "上方去黄芩，加丹参15g，忌人参 ", "丹参"),
        (
            "prescription",
            "小柴胡汤（柴胡10g，黄芩10g） 半夏(姜汁炒) 当 归 白芍颗粒",
            "小柴胡汤 柴胡 黄芩 半夏 当归 白芍",
        ),
        (
            "prescription",
            "Chai Hu 9g, danggui 6 g; Radix Scutellariae, Bai Shao Chuan Xiong",
            "柴胡 当归 黄芩 白芍 川芎",
        ),
        ("tongue", "舌红，苔薄，脉弦", "舌红 苔薄 弦脉"),
        ("tongue", "淡红/薄白", "舌淡红 苔薄 苔白"),
        ("disease", "否认高血压、糖尿病；未分化癌，腰突（L4/5，L5/S1）", "未分化癌 腰突(l4/5,l5/s1)"),
        ("disease", "No diabetes, asthma. Gout", "痛风"),
        ("symptom_list", "无发热、恶寒，头痛(-)，咳嗽(+)，腹痛已止", "咳嗽"),
        ("lab_tests", "血糖未见升高；血常规、肝功能正常", ""),
        ("age", "1980", ""),
        ("age", "45岁", "40–49"),
        ("age", "18个月", "0–9"),
        ("gender", "F", "女"),
        ("symptom_list", "身热\n无汗\n无腹痛\n瘰疬", "身热 无汗 瘰疬"),
        ("prescription", "3,17,120", "3 17 120"),
    ],
)
def test_a_cell_gives_its_features(field, cell, wanted):
    features = [each for term in terms_in(field, normalise(cell)) for each in features_of(field, term, "zh")]
    assert [each.split(":", 1)[1] for each in dict.fromkeys(features)] == wanted.split()


@pytest.mark.parametrize(
    "cell",
    [
        "2021-04-23", "2021/4/23 9:30", "2021.4.23", "2021年4月23日", "二〇二一年四月二十三日", "20210423", "44309",
        "23/04/2021", "4/23/2021", "23.04.2021", "23 Apr 2021", "April 23, 2021", "2021-04-23T09:30:00+08:00",
        "21年4月23日", "２０２１－０４－２３", "23-Apr-21", "Fri 23/04/2021", "210423",
    ],
)  # fmt: skip
def test_a_date_in_any_spelling(cell):
    assert read_dates([cell], None) == {cell: date(2021, 4, 23)}


def test_the_column_settles_the_order_of_day_and_month():
    assert read_dates(["03/04/2021", "25/04/2021"], None)["03/04/2021"] == date(2021, 4, 3)
    assert read_dates(["03/04/2021"], "mdy")["03/04/2021"] == date(2021, 3, 4)
    with pytest.raises(InputError, match="--dates dmy or mdy"):
        read_dates(["03/04/2021"], None)
