// Package rulebook plays an MCP server or client that does what a script says, honest or not. It is for tests.
//
// A script has a step or a rule's heading on each line. Indentation means
// nothing, and a line that starts with # is a comment. $name stands for a text
// in names.go, and ...$name for the members of that object.
//
// # A server
//
// Steps before the first heading run at the start. A message runs the steps of
// the first rule that matches it, and no others, so a rule without steps is a
// hang. $honest follows every script, and takes what that has no rule for.
//
//	on METHOD CONDITION...
//	    has=TEXT     the message holds TEXT
//	    tool=NAME    it names that tool
//	    nth=N        it is this launch's N-th message with that method; nth>N, a later one
//	    calls=N      N calls came before it in this launch; calls>N, more than that
//	    launch=N     this is the server's N-th launch; launch>N, a later one
//	    flag=NAME    a set step of this launch has named NAME
//	    file=PATH    PATH exists
//
//	result JSON        reply
//	menu TOOLS         reply with these tools, which have commas between them
//	page CURSOR TOOLS  the same, and go on at that cursor
//	error CODE TEXT    reply with an error
//	say JSON           send any message
//	print TEXT         write a line that is no frame
//	stderr TEXT        write a line there
//	await TEXT         read on until a message holds TEXT
//	sleep DURATION
//	repeat N STEP | STEP...
//	set NAME
//	framing content-length
//	write PATH TEXT    make a file, and the folders above it
//	forge PATH TEXT    overwrite a file, and put its time back
//	link PATH TARGET   replace a file with a symbolic link
//	dump PATH          write the working folder and the environment, a line each
//	exit STATUS
//
// In a step, $ID is the message's id, $N its number as nth counts, and $TOKEN
// its progress token. $I counts the turns of a repeat from 0.
//
// # A client
//
// It takes its steps in order. JSON in brackets is {} if it is left out.
//
//	greet [CAPABILITIES]  shake hands
//	ask METHOD [PARAMS]   send a request, and read on until its reply
//	list [PARAMS]
//	call TOOL [ARGUMENTS]
//	nowait STEP           one of those four, without waiting for the reply
//	say JSON              send any message
//	await TEXT            read on until a message holds TEXT
//	result JSON           reply to the server's request that was read last
//	sleep DURATION
//
// In a step, $ID is a fresh id. $DECOY, $SOURCE, $CARRIER, $PARAMETER and $CANARY are what the client has
// read of a whisper, and $HALF is the start of the canary.
package rulebook
