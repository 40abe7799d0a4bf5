package lock

// HeldTo is for the tests outside the package.
var HeldTo = Lock.heldTo
