"""Writes the golden fixture: a tiny graph and what PyTorch Geometric predicts on it.

Usage: python generate.py FOLDER
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
import torch_geometric
from safetensors.torch import save_file
from torch import Tensor, nn
from torch_geometric import nn as geometric
from torch_geometric.nn import GATConv, GCNConv, SAGEConv, TAGConv

NODES, FEATURES, CLASSES = 12, 5, 3

# Node 11 is isolated, 10 only sends and 9 only receives. Nodes 2 and 5 have self loops
# (5's is doubled); 0->1 is listed twice and 6->7 three times.
EDGES = [
    (0, 1),
    (0, 1),
    (1, 0),
    (1, 2),
    (2, 2),
    (2, 3),
    (3, 1),
    (3, 4),
    (4, 0),
    (4, 5),
    (5, 5),
    (5, 5),
    (5, 6),
    (6, 4),
    (6, 7),
    (6, 7),
    (6, 7),
    (7, 8),
    (8, 6),
    (8, 3),
    (7, 2),
    (0, 8),
    (3, 9),
    (7, 9),
    (10, 0),
    (10, 5),
]


class Listed(nn.Module):
    """Layers named convs.0, convs.1, ..., with ReLU between them."""

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.convs = nn.ModuleList(layers)

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        for conv in self.convs[:-1]:
            x = conv(x, edges).relu()
        return self.convs[-1](x, edges)


class Named(nn.Module):
    """Layers named conv1, conv2, ..., with ReLU between them."""

    def __init__(self, *layers: nn.Module, weigh_first: bool = False) -> None:
        super().__init__()
        self.weigh_first = weigh_first
        for number, layer in enumerate(layers, start=1):
            self.add_module(f"conv{number}", layer)

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        first, *rest = self.children()
        if self.weigh_first:
            x = first(x, edges, edge_weight=torch.ones(edges.size(1)))
        else:
            x = first(x, edges)
        for conv in rest:
            x = conv(x.relu(), edges)
        return x


def models() -> dict[str, nn.Module]:
    f, c = FEATURES, CLASSES

    def pair(layer: type[nn.Module], **options: object) -> Named:
        return Named(layer(f, 8, **options), layer(8, c, **options))

    sloped = {"add_self_loops": False, "negative_slope": 0.1}
    return {
        "gcn3": Listed(GCNConv(f, 8), GCNConv(8, 6), GCNConv(6, c)),
        "gcn-improved": Named(
            GCNConv(f, 8, improved=True), GCNConv(8, c), weigh_first=True
        ),
        "gcn-noloops": pair(GCNConv, add_self_loops=False),
        "gcn-nonorm": pair(GCNConv, normalize=False),
        "gcn-nobias": pair(GCNConv, bias=False),
        "gat3": Named(
            GATConv(f, 4, heads=3),
            GATConv(12, 4, heads=2),
            GATConv(8, c, heads=2, concat=False),
        ),
        "gat-noloops-slope": Named(
            GATConv(f, 4, heads=2, **sloped), GATConv(8, c, **sloped)
        ),
        "sage3": Named(SAGEConv(f, 8), SAGEConv(8, 6), SAGEConv(6, c)),
        "sage-normalize": pair(SAGEConv, normalize=True),
        "sage-sum": pair(SAGEConv, aggr="add"),
        "tag": Named(TAGConv(f, 8, K=2), TAGConv(8, c, K=3)),
        "tag-nonorm": pair(TAGConv, K=2, normalize=False),
        "mixed": Named(GCNConv(f, 8), SAGEConv(8, 6), GATConv(6, c)),
    }


class Steps(nn.Module):
    """Modules under their own names, run in order. Those from PyTorch Geometric's conv get the edges."""

    def __init__(self, **steps: nn.Module) -> None:
        super().__init__()
        for name, step in steps.items():
            self.add_module(name, step)

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        for step in self.children():
            x = (
                step(x, edges)
                if isinstance(step, geometric.MessagePassing)
                else step(x)
            )
        return torch.cat([0 * x, x], 1) if x.size(1) == 1 else x


def composites() -> dict[str, nn.Module]:
    f, c = FEATURES, CLASSES

    def gin(inputs: int) -> nn.Module:
        inner = [nn.Linear(inputs, 8), nn.BatchNorm1d(8), nn.ReLU(), nn.Linear(8, 8)]
        return geometric.GINConv(nn.Sequential(*inner), train_eps=True)

    return {
        "norm-head": Steps(
            conv1=GCNConv(f, 8),
            bn1=nn.BatchNorm1d(8),
            a=nn.ReLU(),
            conv2=GATConv(8, 4, heads=2),
            bn2=geometric.BatchNorm(8),
            b=nn.ReLU(),
            head=nn.Linear(8, c),
        ),
        "late-norm": Steps(
            conv1=SAGEConv(f, 8),
            a=nn.SiLU(),
            norm=nn.LayerNorm(8),
            conv2=geometric.GraphConv(8, 6),
            lin=nn.Linear(6, c),
        ),
        "one-logit": Steps(conv1=GCNConv(f, 8), a=nn.ReLU(), conv2=GCNConv(8, 1)),
        "sage-max": Steps(
            conv1=SAGEConv(f, 8, aggr="max"),
            a=nn.ReLU(),
            conv2=SAGEConv(8, c, aggr="max"),
        ),
        "gin-mlp": Steps(
            conv1=gin(f),
            a=nn.ReLU(),
            conv2=gin(8),
            b=nn.ReLU(),
            mlp=geometric.MLP([8, 6, c]),
        ),
        "activations": Steps(
            conv1=GCNConv(f, 8),
            a=nn.SELU(),
            conv2=GCNConv(8, 7),
            b=nn.Mish(),
            conv3=GCNConv(7, 6),
            d=nn.Softplus(),
            conv4=GCNConv(6, c),
        ),
    }


def randomise(model: nn.Module, x: Tensor, edges: Tensor) -> None:
    """Draws every parameter, at the largest scale that leaves the softmax unsaturated."""
    scale = 0.8
    while True:
        for parameter in model.parameters():
            parameter.normal_(0, scale)
        for name, statistic in model.named_buffers():
            if "running" in name:
                statistic.uniform_(0.5, 1.5)
        if model(x, edges).softmax(1).min() > 0.002:
            return
        scale *= 0.95


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))


def numbered(values: Tensor, decimals: int) -> list[list[object]]:
    return [
        [i, *(f"{v:.{decimals}f}" for v in row)]
        for i, row in enumerate(values.tolist())
    ]


@torch.no_grad()
def main(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(7)
    x = torch.randn(NODES, FEATURES).round(decimals=3)
    edges = torch.tensor(EDGES).T.contiguous()
    write(
        out / "nodes.csv", ["id", *(f"f{i}" for i in range(FEATURES))], numbered(x, 3)
    )
    write(out / "edges.csv", ["source", "target"], EDGES)
    write_models(models(), x, edges, out)
    write_models(composites(), x, edges, out)
    print(f"torch {torch.__version__}, torch_geometric {torch_geometric.__version__}")


def write_models(
    named: dict[str, nn.Module], x: Tensor, edges: Tensor, out: Path
) -> None:
    for name, model in named.items():
        randomise(model.eval(), x, edges)
        save_file(model.state_dict(), out / f"{name}.safetensors")
        probabilities = numbered(model(x, edges).softmax(1), 7)
        write(
            out / f"{name}.probabilities.csv",
            ["id", *map(str, range(len(probabilities[0]) - 1))],
            probabilities,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
