judge: 1
name: prune
title: Prune a search tree
signature:
  function: prune
  arguments: {root: TreeNode, low: int, high: int}
  returns: TreeNode
groups:
  examples:
    points: 20
    public: true
    cases:
      - {root: [2, 1, 3], low: 2, high: 3, answer: [2, null, 3]}
      - {root: [], low: 0, high: 1, answer: []}
  small:
    points: 50
    generate:
      - {with: bushy, nodes: 15, count: 10}
  large:
    points: 30
    generate:
      - {with: bushy, nodes: 50000}
      - {with: chain, nodes: 100000}
solutions:
  recursive: reference
  recursive.cpp: AC
  Recursive.java: AC
  drops_subtrees: WA
  drops_subtrees.cpp: WA
  DropsSubtrees.java: WA
