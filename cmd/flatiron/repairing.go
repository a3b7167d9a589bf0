package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
)

const repairCategory = "Repairs and rules"

// repairFlags are for any command that can read with repairs.
func repairFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Category: repairCategory, Name: "pad", Usage: "fill short records with empty fields"},
		&cli.BoolFlag{Category: repairCategory, Name: "unwrap", Usage: "remove the quotes around records that were quoted whole"},
		&cli.StringSliceFlag{Category: repairCategory, Name: "find", Usage: "search each line for the .NET `PATTERN` before it is parsed (repeatable)"},
		&cli.StringSliceFlag{Category: repairCategory, Name: "replace", Usage: "replace each match of --find with `TEXT`, where $1 is a group (one for each --find)"},
		&cli.StringFlag{Category: repairCategory, Name: "engine", Usage: "read with the engine `NAME`: scan, or the slower regex (default: scan)"},
	}
}

func strictFlag() cli.Flag {
	return &cli.BoolFlag{Category: repairCategory, Name: "strict", Usage: "refuse a damaged record rather than repair it"}
}

// repairingOptions returns the reading options with those of repairFlags.
func repairingOptions(c *cli.Context, repair bool) (parse.Options, error) {
	o, err := readingOptions(c)
	if err != nil {
		return o, err
	}
	o = normalize.Repairs{Pad: c.Bool("pad"), Strict: !repair}.Apply(o)
	switch engine := c.String("engine"); engine {
	case "", "scan":
	case "regex":
		o.Engine = normalize.NewRegexEngine
	default:
		return o, fmt.Errorf("--engine: unknown engine %q: use scan or regex", engine)
	}

	patterns, replacements := c.StringSlice("find"), c.StringSlice("replace")
	if len(patterns) != len(replacements) {
		return o, errors.New("each --find needs one --replace")
	}
	if len(patterns) == 0 && !c.Bool("unwrap") {
		return o, nil
	}
	var list []normalize.Rule
	for i, pattern := range patterns {
		list = append(list, normalize.Rule{Find: pattern, Replace: replacements[i]})
	}
	rules, err := normalize.CompileRules(list)
	if err != nil {
		return o, err
	}
	rules.Unwrap, o.Rewrite = c.Bool("unwrap"), rules.Rewrite
	return o, nil
}
