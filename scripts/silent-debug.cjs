// Stands in for the package `debug` in the bundles. Even while it is off, its calls take a twentieth of routing's time.
module.exports = () => () => {};
