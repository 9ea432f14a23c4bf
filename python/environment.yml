# What .ci/python needs. The package itself needs only pandas and NumPy.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - actionlint=1.7
  - hypothesis
  - mypy=1.20
  - pandas=3.0
  - pandas-stubs=3.0
  - pip
  - pytest
  - pytorch-cpu
  - pytorch_geometric
  - ruff=0.16
  - scikit-learn
  - setuptools
  - wheel
