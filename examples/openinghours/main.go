// Command openinghours is Rollcall with one more rule.
package main

import "rollcall/app"

func main() { app.Main(plugin) }
