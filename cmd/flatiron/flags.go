package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"
)

func takesValue(flag cli.Flag) bool {
	documented, ok := flag.(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

// givenValues returns each value that a flag was given.
func givenValues(c *cli.Context, name string) []string {
	if values := c.StringSlice(name); values != nil || !c.IsSet(name) {
		return values
	}
	return []string{c.String(name)}
}

func valueOf[T int | bool | string](optional *T) T { return *cmp.Or(optional, new(T)) }

// firstSet names one of the flags that is set, or none.
func firstSet(c *cli.Context, names ...string) string {
	if i := slices.IndexFunc(names, c.IsSet); i >= 0 {
		return names[i]
	}
	return ""
}

// namesOf lists the names of flags, less those that a mode still heeds.
func namesOf(flags []cli.Flag, heeded ...string) (names []string) {
	for _, flag := range flags {
		if name := flag.Names()[0]; !slices.Contains(heeded, name) {
			names = append(names, name)
		}
	}
	return names
}

// refuseIgnored refuses a flag that would be ignored, for the reason given.
func refuseIgnored(c *cli.Context, reason string, names ...string) error {
	if name := firstSet(c, names...); name != "" {
		return fmt.Errorf("%s, so --%s would do nothing", reason, name)
	}
	return nil
}
