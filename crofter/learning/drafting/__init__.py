"""The parts of drafting that need no model. The model's part is in `crofter.mind`."""
