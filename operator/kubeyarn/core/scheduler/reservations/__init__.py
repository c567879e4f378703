"""Reserves capacity for gangs and large asks as it comes free, so that small asks cannot starve them."""
