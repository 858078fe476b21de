"""Where each corpus is published, pinned to a commit and to its content."""

from collections.abc import Mapping
from typing import NamedTuple


class Origin(NamedTuple):
    """A folder of a GitHub repository.

    Attributes:
        local: where it lies in the cache, or in a folder given as the source.
        checksums: by path, a file's git blob id, or for a path ending in `/` the digest of a standoff folder.
    """

    repository: str
    commit: str
    path: str
    local: str
    checksums: Mapping[str, str]


PHEE = Origin(
    "ZhaoyueSun/PHEE",
    "41489b08675d0b63a1eb7cd4f2d1946952833eb1",
    "data/eeqa",
    "phee/eeqa",
    {
        "train.json": "64a47930f8410ce8015c6997cd5cf05407e7afbe",
        "dev.json": "4f6345ee344013a1892a98cad37f21f6404e77d8",
        "test.json": "18d8a86127696dce1b764f447d4562855d11e23a",
    },
)
PHEE_SPLITS = Origin(
    "ej0cl6/TextEE",
    "25d5dcacdd748ed7bdbbdffbde0f628adc6704ba",
    "data/preprocessing/phee",
    "phee/splits",
    {
        "split1/train.txt": "049ab6b59003818f54fc85f8cc3f4a175a88c095",
        "split1/dev.txt": "00ef7793007c9aa848dcd804ee3271d925af9489",
        "split1/test.txt": "f255471bf63e1ac155db29c5f75b4621183e88c9",
        "split2/train.txt": "038c5df5ba860850961b5fffdb5d9bedcfe3c3f0",
        "split2/dev.txt": "277f719f4c76448750750fc375364a021738df35",
        "split2/test.txt": "5aad68e0c8062601be939e6e2fa38b49de3ca0aa",
        "split3/train.txt": "f110df06a8f6ce4c974f52494781b81f3c58bce3",
        "split3/dev.txt": "66f804b83dbbd9365ba0170b9a6361cb5b678efa",
        "split3/test.txt": "cfb1e74f5aae93f6b76f5071fe4e8590468a293c",
        "split4/train.txt": "7bb7c5bdf053f816235137020e879e4b22747ede",
        "split4/dev.txt": "3bd1c37f685529878de8870acca2c666bdbb6d8e",
        "split4/test.txt": "a25af93a3747231a55faea3a891c91dc37afa23e",
        "split5/train.txt": "9ddae6d084cdb83a0c6c310abf463145bb3fb0c8",
        "split5/dev.txt": "a600af375823d75978c9ccc10c7bb9a979a34b75",
        "split5/test.txt": "f410b8a7a8ad8787b1a85d840c24b044d8874f40",
    },
)
GENEVA = Origin(
    "PlusLabNLP/GENEVA",
    "559e21e98ed16b00422b6cba91750c33cfe4bbcc",
    "data",
    "geneva",
    {
        "train.json": "4cad05a9f8cb72378c6f1a37016f01c30f12411b",
        "val.json": "981c75fcbce6e085bd7c7636cca34a7e37fa52cb",
        "test.json": "d8067f5a1de043027fc6d3d90f92b453f236551d",
    },
)
BIONLP_CG = Origin(
    "openbiocorpora/bionlp-st-2013-cg",
    "b4a603dee25bd6ac5636017c2be41fd2edc52a3e",
    "original-data",
    "bionlp-cg",
    {
        "train/": "d48c3672d388233156c143e44888e9c29f0c0292997515c58fc9e415b8a78d83",
        "devel/": "a933ba9c41be6753603e81c1e198b62ef131681b56f16099df0f34063e045a97",
    },
)
FEWFC = Origin(
    "TimeBurningFish/FewFC",
    "ec6cac90238c04b45d4512a695ee6375fc72af2f",
    "rearranged",
    "fewfc",
    {
        "train_base.json": "75c0f812708b4cf21ce2ef2b94843c79afecfb3f",
        "test_base.json": "142f4db55861ca647b6c5fcdd06fe73a35ccd4fe",
    },
)
ACE_LISTS = Origin(
    "dwadden/dygiepp",
    "9f37e7995c1f220b6217bc4f38d0a9ccb7b9de6c",
    "scripts/data/ace-event/event-split",
    "formats/ace",
    {
        "train.filelist": "088942f29ce93376468f69fb94b16d7c99534421",
        "dev.filelist": "d63b492af4b6c7e2b85076a20d8882412c9e608f",
        "test.filelist": "1f7e2e3230f6a7fcadb4bae6631304d199351d4c",
    },
)
