package main

func (b *bench) positional() error { return nil }
