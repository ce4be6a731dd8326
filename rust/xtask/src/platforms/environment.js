// Gives a program that Emscripten has built the environment of Node.js.
Module.preRun = [() => Object.assign(ENV, process.env)];
