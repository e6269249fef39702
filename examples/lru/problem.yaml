judge: 1
name: lru
title: LRU cache
signature:
  class: LRUCache
  arguments: {capacity: int}
  methods:
    get: {arguments: {key: int}, returns: int}
    put: {arguments: {key: int, value: int}}
forbid:
  python: [collections.OrderedDict, functools.lru_cache]
  cpp: [std::list]
  java: [java.util.LinkedHashMap]
groups:
  examples:
    points: 20
    public: true
    cases:
      - capacity: 1
        calls: [{put: [1, 10]}, {get: [1], answer: 10}, {put: [2, 20]}, {get: [1], answer: -1}]
  hidden:
    points: 80
    generate: [{with: mixed, length: 60, count: 10}, {with: mixed, length: 100000, count: 2}]
solutions: {dictionary: reference, stale: WA, linked.cpp: AC, stale.cpp: WA, Linked.java: AC, Stale.java: WA}
