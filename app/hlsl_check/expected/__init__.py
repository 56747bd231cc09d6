"""What is right, by DXC's tables. Rules compare the source with it, and the guide writes it out."""
