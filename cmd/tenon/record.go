package main

type recordCommand struct{}
