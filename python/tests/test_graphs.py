import torch
from torch_geometric.data import Data
from torch_geometric.nn.models import GCN

import mutarank


def test_a_network_is_run_in_eval_mode_and_its_test_nodes_are_ranked():
    torch.manual_seed(0)
    y = torch.arange(600) % 3
    sources = torch.randint(600, (1500,))
    edges = torch.stack([sources, (sources + 3 * torch.randint(1, 200, (1500,))) % 600])
    graph = Data(
        x=torch.randn(600, 6) + 0.6 * torch.nn.functional.one_hot(y, 6),
        edge_index=torch.cat([edges, edges.flip(0)], dim=1),
        y=y,
        train_mask=torch.arange(600) < 200,
        val_mask=torch.arange(600) // 100 == 2,
    )
    network = GCN(6, 8, num_layers=2, out_channels=3, dropout=0.5)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.02)
    for _ in range(25):
        optimizer.zero_grad()
        outputs = network(graph.x, graph.edge_index)
        torch.nn.functional.cross_entropy(outputs[:200], y[:200]).backward()
        optimizer.step()

    ranked = mutarank.scan(graph, model=network)
    assert network.training
    answers = network.eval()(graph.x, graph.edge_index).argmax(dim=1)
    assert ranked.sort_index().predicted.to_dict() == dict(enumerate(answers.tolist()[300:], 300))
    wrong = ranked.predicted != y.numpy()[ranked.index]
    assert wrong.head(20).mean() > 3 * wrong.mean() > 0
