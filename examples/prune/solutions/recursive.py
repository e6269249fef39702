def prune(root, low, high):
    if root is None:
        return None
    if root.val < low:  # so is all to its left
        return prune(root.right, low, high)
    if root.val > high:
        return prune(root.left, low, high)
    root.left = prune(root.left, low, high)
    root.right = prune(root.right, low, high)
    return root
