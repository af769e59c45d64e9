import csv
import random

import pytest

HEADER = ["病历号", "姓名", "性别", "年龄", "就诊日期", "疾病类别", "症状", "舌象", "脉象", "处方", "取穴"]
CASES = [
    ("肺系", "咳嗽，无发热", "舌红，苔薄黄", "浮数", "杏仁10g 桔梗6g", "列缺"),
    ("心系", "失眠三月", "舌淡", "细", "炒枣仁15g 远志6g", "神门、三阴交"),
    ("脾胃", "腹泻，没有腹痛", "苔白腻", "脉弦滑", "炒白术10g 茯苓15g", "足三里(双)"),
]


@pytest.fixture(scope="session")
def rows():
    """300 visits of 150 patients, each with one of three complaints and a herb at random."""
    chance, rows = random.Random(0), [HEADER]
    for visit in range(300):
        patient, (category, text, tongue, pulse, herbs, points) = visit % 150, CASES[visit % 3]
        name, extra = f"欧阳{chr(0x5B50 + patient)}", chance.choice(["陈皮", "甘草", "大枣", "生姜", "黄芩"])
        day = f"{2020 + visit // 150}-{visit % 12 + 1:02}-{visit % 28 + 1:02}"
        person = [f"MR{7000 + patient}", name, "男女"[patient % 2], str(20 + patient % 50), day]
        rows.append([*person, category, f"{name}，{text}", tongue, pulse, f"{herbs} {extra}3g", points])
    return rows


@pytest.fixture(scope="session")
def write():
    def write(path, rows, encoding="utf-8", **dialect):
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, **dialect).writerows(rows)
        return path

    return write
