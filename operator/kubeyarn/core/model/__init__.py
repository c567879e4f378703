"""Applications, attempts, containers, nodes and asks as data. The layers above change them."""
