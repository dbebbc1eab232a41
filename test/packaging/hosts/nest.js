import "reflect-metadata";
import { Module } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { Mailer } from "./mailer.js";
import { QueueService } from "./queue.service.js";

class AppModule {}
Module({ providers: [Mailer, QueueService] })(AppModule);
(await NestFactory.createApplicationContext(AppModule, { logger: false })).enableShutdownHooks();
