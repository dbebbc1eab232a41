export const version2Functions = (_schema: string): string[] => [];
