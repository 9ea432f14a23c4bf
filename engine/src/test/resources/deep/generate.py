"""Writes small networks with PyTorch's own answers, and image files with Pillow's.

Run it in this folder, with torch, onnx, safetensors, scipy and pillow installed.
"""

import json
import zipfile

import numpy as np
import torch
from PIL import Image, ImageOps
from safetensors.torch import save_model
from scipy.spatial.distance import cdist
from scipy.stats import gaussian_kde
from torch import nn

torch.manual_seed(0)
random = np.random.default_rng(0)
expected = {}


class Split(nn.Module):
    def __init__(self):
        super().__init__()
        self.convolutions = nn.Sequential(nn.Conv2d(1, 6, 3), nn.ReLU())
        self.top = nn.Sequential(
            nn.MaxPool2d(2), nn.Flatten(), nn.Linear(150, 8), nn.ReLU(), nn.Linear(8, 3)
        )

    @torch.jit.export
    def features(self, images):
        return self.convolutions(images)

    @torch.jit.export
    def head(self, maps):
        return self.top(maps)

    def forward(self, images):
        return self.head(self.features(images))


class TwoWay(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn = nn.LSTM(2, 5, num_layers=2, bidirectional=True, batch_first=True)
        self.head = nn.Sequential(nn.Linear(10, 10), nn.ReLU(), nn.Linear(10, 3))

    def forward(self, steps):
        final = self.rnn(steps)[1][0]
        return self.head(torch.cat([final[-2], final[-1]], 1))


class Tokens(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(9, 4)
        self.gru = nn.GRU(4, 6, batch_first=True)
        self.out = nn.Linear(6, 2)

    def forward(self, tokens):
        return self.out(self.gru(self.embedding(tokens))[0][:, -1])


class Rows(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn = nn.GRU(12, 8, batch_first=True)
        self.head = nn.Linear(8, 3)

    def forward(self, images):
        return self.head(self.rnn(images[:, 0])[0][:, -1])


class Bag(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(4, 2)

    def forward(self, ids, mask):
        return (self.embedding(ids) * mask[..., None]).sum(1)


def save_script(module, name):
    """Leaves out the debugging records, which hold this file's path."""
    torch.jit.save(module, name)
    with zipfile.ZipFile(name) as old:
        kept = {n: old.read(n) for n in old.namelist() if "debug_pkl" not in n}
    with zipfile.ZipFile(name, "w") as new:
        for entry, content in kept.items():
            new.writestr(entry, content)


def bars():
    """A faint row, column or square in noise."""
    labels = np.arange(400) % 3
    images = random.normal(70, 35, (400, 12, 12))
    for image, label in zip(images, labels):
        at = random.integers(3, 8)
        place = [np.s_[at, :], np.s_[:, at], np.s_[at : at + 3, 4:8]][label]
        image[place] += random.uniform(20, 130)
    images = images.clip(0, 255).astype("uint8")
    np.save("bars.npy", images)
    np.save("bars-labels.npy", labels)
    inputs = torch.tensor(images / 255).float()[:, None]
    models = {"cnn": Split(), "rows": Rows()}
    for name, model in models.items():
        optimizer = torch.optim.Adam(model.parameters(), 0.01)
        for _ in range(80):
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(
                model(inputs[:90]), torch.tensor(labels[:90])
            )
            loss.backward()
            optimizer.step()
        shares = model(inputs[:40]).softmax(1).detach().numpy()
        np.savetxt(
            name + ".probabilities.csv",
            np.c_[np.arange(40), shares],
            fmt=["%d"] + ["%.6f"] * 3,
            delimiter=",",
            header="id,0,1,2",
            comments="",
        )
    cnn = models["cnn"].eval()
    save_model(models["rows"], "rows.safetensors")
    save_script(torch.jit.script(cnn), "split.pt")
    plain = nn.Sequential(cnn.convolutions, cnn.top)
    save_script(torch.jit.trace(plain, inputs[:1]), "plain.pt")
    torch.onnx.export(
        cnn,
        inputs[:1],
        "cnn.onnx",
        input_names=["x"],
        dynamic_axes={"x": [0]},
        dynamo=False,
    )
    torch.onnx.export(cnn, inputs[:1], "one-at-a-time.onnx", dynamo=False)
    maps = cnn.features(inputs[:1]).detach().requires_grad_()
    cnn.head(maps)[0, 1].backward()
    heat = (maps.grad.mean((2, 3), keepdim=True) * maps).sum(1, keepdim=True).relu()
    heat = nn.functional.interpolate(heat, size=12, mode="bilinear").flatten()
    expected["gradCam"] = ((heat - heat.min()) / (heat.max() - heat.min())).tolist()
    expected["hidden"] = cnn.top[:4](cnn.features(inputs[:1]))[0].tolist()


def sequences():
    cases = {
        "two-way": (TwoWay(), [torch.randn(n, 2) for n in (7, 1, 4)]),
        "tokens": (Tokens(), [torch.randint(9, (n,)) for n in (2, 6, 3)]),
    }
    for name, (model, inputs) in cases.items():
        save_model(model, name + ".safetensors")
        expected[name] = [
            {"sequence": one.tolist(), "logits": model(one[None])[0].tolist()}
            for one in inputs
        ]


def text():
    vocabulary = {"[UNK]": 0, "good": 1, "bad": 2, "film": 3}
    with open("tokenizer.json", "w") as out:
        model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"}
        json.dump({"pre_tokenizer": {"type": "Whitespace"}, "model": model}, out)
    bag = Bag()
    pair = (torch.tensor([[1, 3, 0]]), torch.ones(1, 3).long())
    names = ["input_ids", "attention_mask"]
    axes = {name: [0, 1] for name in names}
    torch.onnx.export(
        bag, pair, "bag.onnx", input_names=names, dynamic_axes=axes, dynamo=False
    )
    save_script(torch.jit.trace(bag, pair), "bag.pt")
    expected["good film indeed"] = bag(*pair)[0].tolist()


def surprise():
    labels = np.arange(90) % 3
    mixing = random.normal(size=(4, 4)) + 2 * np.eye(4)
    points = (random.normal(size=(90, 4)) @ mixing + 2 * labels[:, None]).round(3)
    groups = [points[labels == c] for c in range(3)]
    inverse = np.linalg.inv(sum(np.cov(group.T) for group in groups) / 3)
    means = [group.mean(0) for group in groups]
    queries = []
    for i, query in enumerate(random.normal(2, 2, (9, 4)).round(3)):
        own = groups[i % 3]
        anchor = own[cdist([query], own).argmin()]
        nearest = np.sort(cdist([query], means, "mahalanobis", VI=inverse)[0])
        scores = [
            nearest[1] - nearest[0],
            -gaussian_kde(own.T).logpdf(query)[0],
            np.linalg.norm(query - anchor)
            / cdist([anchor], points[labels != i % 3]).min(),
        ]
        queries.append({"vector": query.tolist(), "scores": scores})
    expected["surprise"] = {"points": points.tolist(), "queries": queries}


def pictures():
    rows, columns = np.mgrid[:16, :24]
    colour = Image.fromarray(
        np.dstack([columns * 10, rows * 15, 200 - rows * 5 - columns * 4]).astype(
            "uint8"
        )
    )
    grey = colour.convert("L")
    colour.save("colour.png")
    grey.save("grey.png")
    colour.resize((7, 9), Image.BILINEAR).save("resized.png")
    colour.convert("RGBA").save("colour-alpha.png")
    colour.convert("CMYK").save("colour-cmyk.jpg", quality=98)
    colour.save("colour-progressive.jpg", quality=98, progressive=True, subsampling=0)
    grey.convert("LA").save("grey-alpha.png")
    grey.convert("P").save("grey-palette.png")
    grey.save("grey.jpg", quality=98)
    Image.fromarray(np.array(grey).astype("uint16") * 257).save("grey-16.png")
    for orientation in range(2, 9):
        exif = Image.Exif()
        exif[274] = orientation
        name = f"turned-{orientation}"
        colour.save(name + ".jpg", exif=exif, quality=98, subsampling=0)
        ImageOps.exif_transpose(Image.open(name + ".jpg")).save(name + ".png")
    Image.new("1", (20_000, 20_000)).save("bomb.png", optimize=True)
    np.save("fortran.npy", np.asfortranarray(np.arange(24.0).reshape(2, 3, 4)))


for step in (bars, sequences, text, surprise, pictures):
    step()
with open("expected.json", "w") as out:
    json.dump(expected, out)
