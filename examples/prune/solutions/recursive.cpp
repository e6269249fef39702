// The judge supplies TreeNode and main.
TreeNode* prune(TreeNode* root, int low, int high) {
    if (root == nullptr) return nullptr;
    if (root->val < low) return prune(root->right, low, high);  // so is all to its left
    if (root->val > high) return prune(root->left, low, high);
    root->left = prune(root->left, low, high);
    root->right = prune(root->right, low, high);
    return root;
}
