package main

import (
	"fmt"
	"strings"
)

// manual returns the man page.
func manual() string {
	var page strings.Builder
	// Each line starts with \&, so that none is taken for a request.
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, `"`, `\(dq`, "'", `\(aq`, "~", `\(ti`, "^", `\(ha`, "\n\n", "\n\n\\&", "\n", "\n\\&")
	add := func(format, text string) { fmt.Fprintf(&page, format+"\n", `\&`+escape.Replace(text)) }

	fmt.Fprintf(&page, ".TH FLATIRON 1 \"\" \"flatiron %s\"\n.SH NAME\nflatiron \\- %s\n", ownVersion(), tagline)
	add(".SH SYNOPSIS\n%s", "flatiron COMMAND [FLAG...] [FILE...]")
	add(".SH DESCRIPTION\n.nf\n%s\n.fi", conventions)
	add(".SH EXAMPLES\n.EX\n%s\n.EE", examples)
	for _, command := range allCommands() {
		add(".SH %s", strings.ToUpper(command.Name))
		add("%s", synopsis(command)+": "+command.Usage)
		if command.UsageText != "" {
			add(".PP\n.EX\n%s\n.EE", command.UsageText)
		}
		if command.Description != "" {
			add(".PP\n%s", command.Description)
		}
		for _, group := range flagGroups(command) {
			add(".SS %s", group[0].category)
			for _, flag := range group {
				add(".TP\n.B %s", flag.label())
				add("%s", flag.usage)
			}
		}
	}
	add(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\n%s", "Any value turns color off.")
	return page.String()
}
