"""The graph of agents and the language models behind them. Internal."""
