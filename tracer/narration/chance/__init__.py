"""The chances that explain bagging."""
