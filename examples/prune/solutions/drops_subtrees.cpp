// Wrong on purpose: a node that is out of range takes all its descendants with it.
TreeNode* prune(TreeNode* root, int low, int high) {
    if (root == nullptr || root->val < low || root->val > high) return nullptr;
    root->left = prune(root->left, low, high);
    root->right = prune(root->right, low, high);
    return root;
}
