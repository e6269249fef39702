"""Wrong on purpose: a node that is out of range takes all its descendants with it."""


def prune(root, low, high):
    if root is None or not low <= root.val <= high:
        return None
    root.left = prune(root.left, low, high)
    root.right = prune(root.right, low, high)
    return root
