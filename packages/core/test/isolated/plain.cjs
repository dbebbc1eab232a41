module.exports = () => "commonjs";
