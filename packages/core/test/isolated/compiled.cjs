Object.defineProperty(exports, "__esModule", { value: true });
Object.assign(exports, { default: () => "compiled", named: () => "named" });
