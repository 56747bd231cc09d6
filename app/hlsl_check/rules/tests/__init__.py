"""Rules on the lit tests of HLSL functions."""
