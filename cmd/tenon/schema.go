package main

type schemaCommand struct{}
