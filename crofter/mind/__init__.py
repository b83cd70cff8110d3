"""What chooses: the life loop, turns and typed commands, idle life, drafting, and the model behind them."""
