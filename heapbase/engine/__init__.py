"""Solving tasks and sweeping families into stored tables."""
