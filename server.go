// Rollcall is a daily check-in and streak service.
package main

import "rollcall/app"

func main() { app.Main() }
