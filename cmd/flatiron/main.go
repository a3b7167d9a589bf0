// Flatiron rewrites flat files so that a legacy importer loads them right,
// parses them strictly into XML, and shows which cells an importer would corrupt.
package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"
)

func main() {
	deferFirstCollection()
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error, and we get to tidy up
	os.Exit(int(run(os.Args[1:])))
}

func run(args []string) exitStatus {
	app := newApp()
	var flags *cli.Context
	app.ExitErrHandler = func(c *cli.Context, err error) {
		flags = c
		logEarlyFailure(c, err)
	}
	args, err := arrange(app, args)
	if err == nil {
		err = app.Run(append([]string{app.Name}, args...))
	}
	return conclude(flags, err)
}

func newApp() *cli.App {
	app := &cli.App{
		Name:                      "flatiron",
		HideHelp:                  true,
		Commands:                  append(commands(), completionCommand(), helpCommand(), versionCommand()),
		DisableSliceFlagSeparator: true,
	}
	for _, command := range app.Commands {
		command.HideHelp = true // or a file named "help" would be skipped
		command.OnUsageError = passUsageError
		for _, flag := range command.Flags {
			if repeatable, ok := flag.(*cli.StringSliceFlag); ok {
				repeatable.KeepSpace = true
			}
		}
	}
	return app
}

// passUsageError keeps the library from printing help to standard output.
func passUsageError(_ *cli.Context, err error, _ bool) error { return err }
