package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse"
)

func rejectFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: repairCategory, Name: "rejects", TakesFile: true, Usage: "put refused records in `FILE`, unchanged, and write the rest (exit status 3); in a batch, name a folder"},
		&cli.StringFlag{Category: repairCategory, Name: "max-rejects", Usage: "fail after more than `N` rejects, or a share such as 1% (default: no limit)"},
		&cli.StringFlag{Category: repairCategory, Name: "report", TakesFile: true, Usage: "list each repair, reject and omitted line in `FILE`, as JSON Lines; in a batch, name a folder"},
	}
}

// limitRejects adds --max-rejects to the options.
func limitRejects(c *cli.Context, options *parse.Options) error {
	if !c.IsSet("max-rejects") {
		return nil
	}
	var err error
	if number, isShare := strings.CutSuffix(c.String("max-rejects"), "%"); isShare {
		options.MaxRejectPercent = new(float64)
		*options.MaxRejectPercent, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
	} else {
		options.MaxRejects = new(int64)
		*options.MaxRejects, err = strconv.ParseInt(number, 10, 64)
	}
	if err != nil || options.Validate() != nil || !c.IsSet("rejects") {
		return errors.New("--max-rejects needs --rejects, and a number from 0 up or a share from 0% to 100%")
	}
	return nil
}
